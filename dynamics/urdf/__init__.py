"""Which mechanism does this URDF file describe? Nothing in it is evaluated.

`elements` parses the XML, `reader` builds the model, and `unread` names what the model leaves out.

May import: the core, `rigid_body`, `robots`.
"""
