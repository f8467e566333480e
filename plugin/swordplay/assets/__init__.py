"""Reading glTF skeletons, skins, clips and markers, and validated config."""
