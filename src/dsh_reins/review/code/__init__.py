"""What inline and saved Python, JavaScript, Ruby or Perl code would do."""
