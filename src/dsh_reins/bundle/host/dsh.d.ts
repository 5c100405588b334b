/** DSH supplies its own packages at run time, and ships no declarations for them. */
declare module '@deepseek-ai/*'
