"""The commands of `fitscope`, one to a module. `lib.launch` gathers them."""
