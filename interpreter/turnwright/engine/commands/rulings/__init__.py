"""Reading each of the referee's commands, and carrying it out."""
