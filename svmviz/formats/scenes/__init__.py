"""Scene files, their migrations, and recovery copies."""
