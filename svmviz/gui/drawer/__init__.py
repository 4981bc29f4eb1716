"""The deeper views, in the drawer under the plot."""
