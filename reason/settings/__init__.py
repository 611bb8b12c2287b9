"""Configuration layers and project trust. No program is started that did not come through here."""
