"""An expert's queue, labels and history."""
