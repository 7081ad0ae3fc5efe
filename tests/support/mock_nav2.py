"""Serves NavigateToPose without driving. A goal lasts until the test ends it, or it is canceled or replaced."""

from nav2_msgs.action import NavigateToPose
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.task import Future


class MockNav2:
    def __init__(self, client):
        self.goals = []  # of all that were sent
        self.endings = []  # how each goal ended
        self.accepts, self.cancels, self.on_goal = True, True, lambda: None
        self._client, self._active = client, None
        self._server = ActionServer(
            client.node,
            NavigateToPose,
            "navigate_to_pose",
            self._execute,
            goal_callback=self._on_goal,
            cancel_callback=lambda _: CancelResponse.ACCEPT if self.cancels else CancelResponse.REJECT,
        )
        self._timer = client.node.create_timer(0.02, self._check_cancel)

    @property
    def is_driving(self):
        return self._active is not None

    def end(self, how, **result):
        """End the active goal. `how` is "succeed", "abort" or "canceled"."""
        handle, result_future = self._client.wait_for(lambda: self._active)
        self._active = None
        self.endings.append(how)
        getattr(handle, how)()
        result_future.set_result(NavigateToPose.Result(**result))

    def close(self):
        self._timer.cancel()
        self._server.destroy()

    def _on_goal(self, goal):
        self.goals.append(goal.pose)
        self.on_goal()
        return GoalResponse.ACCEPT if self.accepts else GoalResponse.REJECT

    async def _execute(self, handle):
        if self._active:
            self.end("abort")
        result_future = Future(executor=self._client.executor)
        self._active = handle, result_future
        return await result_future

    def _check_cancel(self):
        if self._active and self._active[0].is_cancel_requested:
            self.end("canceled")
