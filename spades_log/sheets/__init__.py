"""Score sheets to events. A sheet is copied faithfully, mistakes included: finding them is the audit's job."""
