"""The reviewer's queues, decisions and discussion."""
