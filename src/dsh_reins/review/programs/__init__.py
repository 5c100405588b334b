"""What programs do: a row for each in `table/`, and here the handlers that rows share."""
