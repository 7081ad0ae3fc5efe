# The steps of one command that was answered. It is published just before that command's result.

std_msgs/Header header
string request_id  # that of the result
Step[] steps       # in order; at least one
