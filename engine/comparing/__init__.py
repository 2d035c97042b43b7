"""What changed between two versions of a document. Code finds every change; a model may only explain one."""
