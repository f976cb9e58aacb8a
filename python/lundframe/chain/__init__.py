"""What a chain is made of: algorithms, readers and expressions, with their properties and the user's files."""
