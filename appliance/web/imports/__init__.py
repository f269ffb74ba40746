"""An import shows what it will do, and does it only when confirmed."""
