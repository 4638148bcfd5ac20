"""What all pages share. Scenes use `controls`, `drawing`, `panels`, `palette`, `scene` and `text`."""
