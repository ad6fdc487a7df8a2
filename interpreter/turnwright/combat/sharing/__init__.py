"""A fight that several people share: what each may see, and what each may do."""
