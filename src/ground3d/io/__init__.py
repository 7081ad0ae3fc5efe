"""Reads and writes files, bags and ROS messages, without ROS."""
