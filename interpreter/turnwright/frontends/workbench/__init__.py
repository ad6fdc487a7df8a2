"""The methods that the workbench's page needs beyond the protocol's. They are no promise to other programs."""
