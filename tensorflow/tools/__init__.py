"""Programs for working on and with Headrace."""
