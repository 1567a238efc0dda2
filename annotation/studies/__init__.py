"""Studies, their guidelines, settings and log."""
