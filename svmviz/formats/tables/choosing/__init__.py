"""From typed columns to their roles: feature, label or target, row name, or unused."""
