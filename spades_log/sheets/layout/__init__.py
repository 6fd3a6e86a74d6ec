"""Where a worksheet's tables, columns, hands and games are."""
