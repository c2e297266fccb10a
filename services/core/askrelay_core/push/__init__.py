"""What the realtime service and the push worker must agree on about Web Push."""
