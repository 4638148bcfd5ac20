"""Small URDF files, an element a line."""

TENSOR = 'ixx="0.02" iyy="0.03" izz="0.04" ixy="0" ixz="0" iyz="0"'


def robot(*elements):
    return "\n".join(['<robot name="sample">', *elements, "</robot>"]).encode()


def link(name, mass=1, tensor=TENSOR, origin='xyz="0.1 0 0"'):
    inertial = f'<inertial><origin {origin}/><mass value="{mass}"/><inertia {tensor}/></inertial>'
    return f'<link name="{name}">{"" if mass is None else inertial}</link>'


def joint(name, parent, child, kind="revolute", axis="0 1 0", origin='xyz="0.2 0 0"', more=""):
    ends = f'<parent link="{parent}"/><child link="{child}"/>'
    return f'<joint name="{name}" type="{kind}">{ends}<origin {origin}/><axis xyz="{axis}"/>{more}</joint>'


def chain(joints):
    links = [link(f"l{i}") for i in range(joints + 1)]
    return robot(*links, *[joint(f"j{i + 1}", f"l{i}", f"l{i + 1}") for i in range(joints)])
