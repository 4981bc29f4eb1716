"""The plane: how it is painted, and the tools that edit it."""
