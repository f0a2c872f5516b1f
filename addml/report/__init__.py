"""An analysis as findings, tables and a page."""
