"""What can be seen where: the background, motion, light, cover and the camera's movement."""

from vision.scene.scene import Scene

__all__ = ["Scene"]
