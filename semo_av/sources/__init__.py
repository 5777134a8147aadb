"""The trained sources of evidence, one to a module, behind one registry."""
