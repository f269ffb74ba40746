"""Opening day: claiming a new stand, and the checklist that proves each part of it."""
