"""Long trials of reliability, each a command. docs/reliability.md describes them."""
