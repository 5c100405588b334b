"""Reading PowerShell: a strict parser for the everyday part of the language, a walk, and what cmdlets do."""
