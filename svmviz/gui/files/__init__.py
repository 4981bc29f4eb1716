"""Opening, saving, pasting and recovering."""
