"""The one way in for games: each source makes an offer, `plan_import` decides, and `apply` writes."""
