"""The files of known platforms and tools."""
