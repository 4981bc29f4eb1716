"""What is computed from a scene: the fit, its picture, scores, tuning and explanations."""
