"""What lies beneath the Python code: ROOT's interpreter, and the processes in which it runs."""
