"""The rules by which each part of a sentence is tied to what the check found."""
