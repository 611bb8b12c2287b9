"""What a sentence says: its names, periods, figures and logic words."""
