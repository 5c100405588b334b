/** Unattended runs: reports, the check before each step, outages, questions, and the calls of dsh/host/unattended.py. */
import { note } from '../events.js'
import { open } from '../reins.js'
import { timeQuestions } from '../unattended/questions.js'
import { goalOf, isArmed, Reports } from '../unattended/reports.js'
import { checkSteps, rideOutOutages } from '../unattended/steps.js'

/** @import { Reins } from '../reins.js' */
/** @import { Dsh } from '../types.js' */

/** @param {Dsh} ctx @param {Reins} reins */
export function attach(ctx, reins) {
  const reports = new Reports(ctx, reins)
  checkSteps(ctx, reins, reports)
  rideOutOutages(ctx, reins)
  ctx.inject(['tools', 'userQuestions'], (/** @type {Dsh} */ scope) => timeQuestions(scope, reins, reports))

  reins.handle(ctx, 'unattended.resume', async ({ session, text, armGoal }) => {
    const agent = await open(ctx, session)
    agent.followup(note(text))
    const goal = goalOf(ctx, agent)
    const canArm = goal?.phase === 'active' && !isArmed(goal) && goal.roundsStarted < goal.maxGoalRounds
    if (armGoal && canArm) ctx.get('goals').resume(agent, goal)
  })
}
