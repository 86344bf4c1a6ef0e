"""Reading and decoding data sets through queues."""
