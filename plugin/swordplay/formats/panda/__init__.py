"""Reading Panda3D's own models: egg and bam files, and an `Actor`."""
