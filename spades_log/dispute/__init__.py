"""Why a score pad differs from the hands, and whether it mattered."""
