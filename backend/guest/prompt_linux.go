package guest

func (c *container) follower() turnFollower { return c.turns }
