"""Everything that Chunkscope can be asked to do, whichever way the request arrives."""
