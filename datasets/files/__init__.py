"""From a user's file to a table: its form, the place of the table in it, and each cell's value."""
