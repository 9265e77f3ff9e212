"""The pass registry, pipeline text and the pass manager; and a folder for each family of passes."""
