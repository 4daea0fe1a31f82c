"""The study of two pictures: an original and a port with up to two faults, saved as people save them."""
