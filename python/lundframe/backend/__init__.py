"""What lies beneath the Python code: ROOT's interpreter, and the processes in which it runs."""

#: The command sets this. Its process has run nothing but an option file, so its jobs need no other fresh process.
is_command = False
