"""Scene files, lesson files and recovery copies."""
